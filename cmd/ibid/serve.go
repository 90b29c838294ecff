package main

import "github.com/urfave/cli/v2"

func serveCommands() []*cli.Command { return nil }
