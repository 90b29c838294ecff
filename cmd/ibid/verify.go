package main

import "github.com/urfave/cli/v2"

func verifyCommands() []*cli.Command { return nil }
