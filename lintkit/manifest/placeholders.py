"""What takes the place of a value that only the cluster knows, such as an encrypted one."""

import base64
import json

from lintkit.manifest.values import Json

# It is a valid name, label value and host name, so that it breaks as little as possible.
TEXT = "lintkit-unseen"
ENCODED = base64.b64encode(TEXT.encode()).decode()


def is_in(value: Json) -> bool:
    text = value if isinstance(value, str) else json.dumps(value, default=str)
    return TEXT in text or ENCODED in text
