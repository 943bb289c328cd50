"""The entrances: HTTP, stdio and the tools behind them."""
