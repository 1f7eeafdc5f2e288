"""Views of learning: the inspector of Q-values, and the training dashboard."""
