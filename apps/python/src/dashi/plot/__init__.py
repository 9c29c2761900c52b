"""dashi-plot: labelled pictures of snapshots, histories and profiles."""
