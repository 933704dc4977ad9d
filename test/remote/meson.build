# The adapters between processes.
