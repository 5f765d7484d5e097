"""Binary and survival outcomes: selection, null data, prediction and time, beside the peers."""
