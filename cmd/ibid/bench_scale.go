package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ibid-wiki/ibid/bench"
)

func benchScaleCommand() *cli.Command {
	return &cli.Command{
		Name: "scale", Usage: "measure time, memory, disk and tokens as a workspace grows",
		Description: "It uses no vectors unless an embedder is named, and calls no model.\n\n" +
			examples("ibid bench scale --sizes 300,3000", `ibid bench scale --text ~/books "$(go env GOROOT)/src" --html scale.html`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "sizes", Value: "1000,10000,100000", Usage: "a `LIST` of numbers of sources"},
			&cli.StringSliceFlag{Name: "text", Usage: "cut sources from the corpus.jsonl files, books and code in each `PATH`; the rest are synthetic"},
			&cli.StringFlag{Name: "cache", DefaultText: benchCacheText, Usage: "work in a temporary folder in `DIR`"},
			benchSeedFlag(), benchHTMLFlag(),
		},
		Action: action(runBenchScale),
	}
}

func runBenchScale(in *invocation) (err error) {
	options := bench.ScaleOptions{
		Text: append(in.StringSlice("text"), in.Args().Slice()...), Seed: in.Uint64("seed"),
		Embedder: in.String("embedder"), Dir: in.String("cache"), Progress: in.options().Progress,
	}
	for item := range strings.SplitSeq(in.String("sizes"), ",") {
		size, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil || size < 1 {
			return usagef("--sizes has %q; write whole numbers above 0 between commas, such as 1000,10000", item)
		}
		options.Sizes = append(options.Sizes, size)
	}
	if options.Program, err = os.Executable(); err != nil {
		return err
	}
	return in.benchReport(func() (*bench.Report, error) { return bench.Scale(in.Context.Context, options) })
}
