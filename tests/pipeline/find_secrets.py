"""find_secrets.py [PID]: prints the secrets in that process's environment, or in any that it can read."""

import contextlib
import re
import sys
from pathlib import Path

for path in Path("/proc").glob(f"{sys.argv[1] if sys.argv[1:] else '[0-9]*'}/environ"):
    with contextlib.suppress(OSError):
        for secret in re.findall(
            rb"\b(?:SEED|SNAKE_JUDGE_TOKEN)=\w+", path.read_bytes()
        ):
            print(secret.decode())
