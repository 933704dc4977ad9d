"""Usage: run.py SERVER CLIENT. Runs the client against the server, and checks what both print."""
import subprocess
import sys

KEYS = ["colour", "shape", "a-key-of-twenty-long", ""]
EXPECTED = """\
UnavailableError; trying again in 10 ms
UnavailableError; trying again in 10 ms
found green
shape is not set
4 bytes too long
InvalidArgumentError: the key is empty
"""


def main(server_path: str, client_path: str) -> int:
    pipe = subprocess.PIPE
    with subprocess.Popen([server_path], stdin=pipe, stdout=pipe, stderr=pipe, text=True) as server:
        assert server.stdout is not None
        address = server.stdout.readline().strip()
        if not address:
            sys.exit("the server did not start:\n" + server.communicate()[1])
        printed = subprocess.check_output([client_path, address, *KEYS], text=True)
        logged = server.communicate()[1]
    print(logged + printed, end="")
    if logged.count("UnavailableError: warming up") != 1:
        sys.exit("expected the server to report once that it is warming up")
    if printed != EXPECTED:
        sys.exit("expected:\n" + EXPECTED)
    return server.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
