package fleet

func claimWords(Reason) string { return "" }
