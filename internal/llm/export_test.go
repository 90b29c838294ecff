package llm

// NeedingKey lets a loopback server stand in for one that is known to need a key.
func NeedingKey(e Endpoint) Endpoint {
	e.needsKey = true
	return e
}
