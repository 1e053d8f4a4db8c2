# A small limit, so that the example is short.
reflect: {max_lines: 19}
