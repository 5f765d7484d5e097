"""Sphinx settings. corrsel must be installed, as its docstrings are composed at import."""

project = "corrsel"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = project
html_show_copyright = False

myst_heading_anchors = 3
default_role = "code"
napoleon_use_ivar = True
napoleon_use_rtype = False
strip_signature_backslash = True  # or fitted attributes lose their trailing underscore
autodoc_typehints = "none"
autodoc_default_options = {
    "members": True,
    # Show the methods of corrsel's base classes, and leave scikit-learn's to its own manual.
    "inherited-members": "BaseEstimator, RegressorMixin, SelectorMixin, TransformerMixin",
    "exclude-members": "get_metadata_routing, set_fit_request, set_score_request, set_output",
}
