import sys
from pathlib import Path

import nx_citation_gen

sys.path.insert(0, str(Path(__file__).parent))

project = "nx-citation-gen"
copyright = "2027, the nx-citation-gen developers"
release = nx_citation_gen.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "numpydoc", "sphinx_gallery.gen_gallery", "run_examples"]
exclude_patterns = ["_build", "examples"]
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_member_order = "bysource"
numpydoc_show_class_members = False
sphinx_gallery_conf = {
    "examples_dirs": "examples",
    "gallery_dirs": "gallery",
    "filename_pattern": "plot_|real_price_pareto",
    "within_subsection_order": "FileNameSortKey",
    "download_all_examples": False,
    "abort_on_example_error": True,
    "write_computation_times": False,
    "min_reported_time": 3600,
    "remove_config_comments": True,
}

html_theme = "pydata_sphinx_theme"
html_title = project
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_theme_options = {"header_links_before_dropdown": 7, "navbar_align": "left"}
html_sidebars = {name: [] for name in ("quickstart", "api", "speed", "limits", "architecture", "kernels")}
myst_enable_extensions = ["deflist", "dollarmath"]
