"""Usage: run.py SERVER CLIENT. Runs the client against the server, and checks what it prints."""
import subprocess
import sys

KEYS = ["colour", "shape", "a-key-of-twenty-long", ""]
EXPECTED = """\
UnavailableError: warming up; trying again in 10 ms
UnavailableError: warming up; trying again in 10 ms
found green
shape is not set
4 bytes too long
InvalidArgumentError: the key is empty
"""


def main(server_path: str, client_path: str) -> int:
    with subprocess.Popen([server_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        address = server.stdout.readline().strip()
        if not address:
            sys.exit("the server did not start")
        printed = subprocess.check_output([client_path, address, *KEYS], text=True)
    print(printed, end="")
    if printed != EXPECTED:
        sys.exit("expected:\n" + EXPECTED)
    return server.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
