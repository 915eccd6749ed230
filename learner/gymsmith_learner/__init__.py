"""Holds the weights for `gymsmith train`. It decides no reward and no advantage."""
