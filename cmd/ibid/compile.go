package main

import (
	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/wiki"
)

func modelCommands() []*cli.Command { return []*cli.Command{} }

func (in *invocation) printCompile(r *wiki.CompileReport) { in.printUsage(r.Usage) }
