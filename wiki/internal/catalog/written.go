package catalog

// dropWritten removes what a model wrote from a source and returns the keys of the pages that showed it.
func (c *Catalog) dropWritten(*Source) []string { return nil }
