# The adapters that stay within a process.
