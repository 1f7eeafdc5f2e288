"""Views of search by sampling: the bandit, and the MCTS stepper."""
