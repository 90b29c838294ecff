package main

import (
	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/term"
	"github.com/ibid-wiki/ibid/wiki"
)

func reviewCommands() []*cli.Command { return nil }

func (in *invocation) printConflict(conflict wiki.Conflict) {
	in.out.Block(term.Yellow, "Conflict: ", conflict.Message)
	for _, side := range conflict.Citations {
		in.printQuote("  ", side)
	}
}

func (in *invocation) printClaimDetail(claim *wiki.ClaimDetail) {
	in.printClaims([]wiki.Claim{claim.Claim})
	for _, around := range claim.Context {
		in.printQuote("  ", around)
	}
}
