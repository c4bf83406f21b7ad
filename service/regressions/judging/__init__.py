"""The verdict on one series, as a pure function of its state and its samples. Nothing here touches the database."""
