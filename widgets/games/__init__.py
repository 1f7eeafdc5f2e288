"""Games to play and to replay: on a board, with sticks, or as text."""
