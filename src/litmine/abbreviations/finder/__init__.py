"""litmine's own abbreviation finder.

Text is folded to ASCII, and its brackets and cue words give sites where a definition might stand.
Compiled code aligns each site's short form with the words beside it, and boosted trees choose one
candidate, or none.
"""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).with_name("model.npz")
