package main

import "github.com/urfave/cli/v2"

func upkeepCommands() []*cli.Command { return nil }
