# SPDX-License-Identifier: GPL-2.0
"""Sphinx's settings. `make docs` sets KERNEL_SOURCE, whose kernel-doc reads our comments."""

import os
import sys
from pathlib import Path

kernel_source = Path(os.environ["KERNEL_SOURCE"])
sys.path.insert(0, str(kernel_source / "Documentation/sphinx"))

project = "kmark"
extensions = ["kerneldoc"]
primary_domain = "c"
highlight_language = "none"
# It would turn --option into a dash.
smartquotes = False
c_id_attributes = ["__always_inline", "notrace", "__percpu", "__rcu", "__user"]
html_show_copyright = False
html_theme_options = {"page_width": "75em"}

kerneldoc_bin = str(kernel_source / "scripts/kernel-doc")
kerneldoc_srctree = str(Path(__file__).resolve().parents[1])
# kernel-doc's own warnings then reach Sphinx.
os.environ["KDOC_WERROR"] = "1"
