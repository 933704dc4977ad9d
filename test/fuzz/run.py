"""Usage: run.py FUZZER. Runs it for $UPSHOT_FUZZ_SECONDS, starting from the golden samples.

Its corpus stays beside it for the next run, and so does any input that it fails on.
"""
import os
import pathlib
import sys

HERE = pathlib.Path(__file__).resolve().parent


def main(fuzzer: str) -> None:
    corpus = pathlib.Path(fuzzer + ".corpus")
    corpus.mkdir(exist_ok=True)
    golden = HERE.parent / "remote" / "golden"
    for path in golden.glob("*.hex"):
        (corpus / path.stem).write_bytes(bytes.fromhex(path.read_text()))
    for path in golden.glob("*.json"):
        (corpus / path.stem).write_bytes(path.read_bytes())
    seconds = int(os.environ.get("UPSHOT_FUZZ_SECONDS", "60"))
    if seconds < 1:
        sys.exit("UPSHOT_FUZZ_SECONDS must be at least 1")
    options = [f"-max_total_time={seconds}", "-timeout=30", "-max_len=8192", f"-dict={HERE / 'words.dict'}"]
    options.append("-error_exitcode=1")  # The default is 77, which Meson takes for a test that was skipped.
    os.execv(fuzzer, [fuzzer, *options, f"-artifact_prefix={fuzzer}.", str(corpus)])


if __name__ == "__main__":
    main(sys.argv[1])
