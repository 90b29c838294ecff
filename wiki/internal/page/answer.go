package page

import "github.com/ibid-wiki/ibid/wiki/internal/catalog"

const answerKey = "answer:"

func planAnswer(*catalog.Catalog, string) *catalog.Page { return nil }

func (w *writer) answer() {}
