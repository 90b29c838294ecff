package catalog

// Derived returns what derive works out from the catalog's pages, and keeps it
// under key until one of them is set. Give each use a key type of its own.
func Derived[K comparable, V any](c *Catalog, key K, derive func() V) V {
	return remember(c.derived, any(key), func() any { return derive() }).(V)
}
