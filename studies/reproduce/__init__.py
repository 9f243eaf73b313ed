"""The papers' claims, each rerun and judged against a stated criterion."""
