package chunk

func isCode(name string) bool { return false }

func readCode(name, text string) *Document { return readPlain(name, text) }
