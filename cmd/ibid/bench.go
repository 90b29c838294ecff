package main

import "github.com/urfave/cli/v2"

func benchCommands() []*cli.Command { return nil }
