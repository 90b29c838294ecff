// Command fit fits the weights of package walk and writes weights.tsv.
//
//	go run ./fit -cache DIR WORKSPACE=QUESTIONS...
//
// Each workspace holds a data set's corpus, a file for each document, as
// `ibid bench` builds it. Only the first -n answerable questions of each set,
// in an order that their text decides, are fitted to; the others are held out.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

func main() {
	cache := flag.String("cache", "", "the `folder` of shared vectors and reranker scores")
	fitted := flag.Int("n", 150, "questions of each set to fit to")
	held := flag.Int("held", 150, "held-out questions of each set to report on")
	rounds := flag.Int("rounds", 2, "times to search with the weights so far and fit again")
	only := flag.String("columns", "012345", "the `columns` of the table to fit, as digits")
	out := flag.String("o", "weights.tsv", "the `file` to write")
	flag.Parse()
	if err := run(*cache, *fitted, *held, *rounds, *only, *out); err != nil {
		log.Fatal(err)
	}
}

func run(cache string, fitted, held, rounds int, only, out string) error {
	ctx := context.Background()
	models, err := loadModels(ctx, cache)
	if err != nil {
		return err
	}
	var sets []*set
	for _, arg := range flag.Args() {
		dir, questions, _ := strings.Cut(arg, "=")
		s, err := loadSet(dir, questions, models)
		if err != nil {
			return err
		}
		sets = append(sets, s)
	}
	table := slices.Clone(walk.Table())
	for i, column := range walk.Columns {
		if !strings.Contains(only, fmt.Sprint(i)) {
			continue
		}
		var lessons []lesson
		for range rounds {
			for _, s := range sets {
				more, _, err := s.search(ctx, column, &table[i], 0, fitted)
				if err != nil {
					return err
				}
				lessons = append(lessons, more...)
			}
			table[i] = descend(table[i], lessons)
		}
		for _, s := range sets {
			_, recall, err := s.search(ctx, column, &table[i], fitted, fitted+held)
			if err != nil {
				return err
			}
			fmt.Printf("%-8s models=%-5v %-12s held-out recall@1 %.1f @2 %.1f @5 %.1f\n", column.Mode, column.Models, s.name, recall[0], recall[1], recall[4])
		}
	}
	return os.WriteFile(out, []byte(walk.FormatTable(table)), 0o644)
}
