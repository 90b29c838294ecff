package main

import "testing"

func TestBenchScripts(t *testing.T) { scripts(t, "testdata/bench", nil) }
