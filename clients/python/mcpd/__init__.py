"""Find LLM and agent runs in an mcpd server by what was said in them."""

from .client import Mcpd as Mcpd
from .errors import *  # noqa: F403
from .models import *  # noqa: F403
