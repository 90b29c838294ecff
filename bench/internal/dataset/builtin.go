package dataset

import _ "embed"

var (
	//go:embed builtin/corpus.jsonl
	builtinCorpus []byte
	//go:embed builtin/questions.jsonl
	builtinQuestions []byte
)

// Builtin returns the small set that ships in the program.
func Builtin() (*Set, error) {
	set := &Set{
		Name:   "the built-in set",
		Labels: "An invented group of islands; the documents are model-written and the questions model-labelled. It shows the method, and is too small to prove much.",
	}
	if err := set.readCorpus(File{corpusFile, builtinCorpus}); err != nil {
		return nil, err
	}
	return set, set.readQuestions(File{QuestionsFile, builtinQuestions})
}
