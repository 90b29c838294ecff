//go:build purego || !amd64

package kernel

func fastest() routines { return portable }
