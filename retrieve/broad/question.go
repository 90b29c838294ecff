// Package broad answers the questions that no one passage does: those about a
// whole chapter, book or repository, a subject, or the tie between two subjects.
// It takes a question only if all of its words fit one of a few forms and name
// something that the wiki has, so every other question goes on to the search.
//
// It reads the records and the index that it is given, calls no model and writes nothing.
package broad

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

type intent int

const (
	summary intent = iota
	themes
	relation
	identity
	usage
	calls
)

// reading is one way to take a question: what it asks, and of which things.
type reading struct {
	intent intent
	names  []string
	// marked says that the question writes a name as code, in backticks or with brackets.
	marked bool
}

type form struct {
	intent  intent
	pattern *regexp.Regexp
}

// forms match a question whose accents are folded and whose Chinese is simplified. Their groups are names.
var forms = sync.OnceValue(func() (all []form) {
	const (
		what  = `what(?: is|'s| are| was| were)`
		main  = `(?:main|major|key|central|principal|most important)`
		kinds = `(?:themes?|topics|ideas|subjects|characters|people|concepts|components|packages|modules|parts)`
	)
	add := func(intent intent, patterns ...string) {
		for _, pattern := range patterns {
			all = append(all, form{intent, regexp.MustCompile(`(?i)^(?:please |(?:can|could) you (?:please )?|请问|请)?` + pattern + `$`)})
		}
	}
	add(themes,
		`(?:`+what+` |who are |list |name )?(?:the )?(?:`+main+` `+kinds+`|themes|topics)(?: (?:of|in) (.+))?`,
		`what (?:themes|topics) (?:does|do) (.+) (?:cover|discuss)`,
		`(.*?)(?:的|里|中)?(?:主要的?(?:主题|人物|话题|角色)|主题)(?:是什么|有哪些|是谁|都有谁)`,
		`(.*?)(?:里|中)?有哪些主要的?(?:主题|人物|话题|角色)`)
	add(summary,
		`(?:summari[sz]e|sum up|outline|recap)(?: (.+))?`,
		`(?:give me |give |write |`+what+` )?(?:an? |the )?(?:short |brief )?(?:summary|overview|synopsis|gist)(?: of (.+))?`,
		`what (?:happens|happened) in (.+)`,
		what+` (.+?) (?:all )?about`,
		`what does (this .+|the (?:repo|repository|codebase|project)) do`,
		what+` (this (?:repo|repository|codebase|project|library|package|book|document|paper))`,
		`(?:tell me about|describe) (.+)`,
		`(?:总结|概括|概述|简述|介绍)(?:一下)?(.*?)(?:的内容|的主要内容)?`,
		`(.*?)(?:主要)?(?:讲了|讲的是|讲述了|说了|写了|讲)些?什么(?:内容|故事)?`,
		`(.*?)的?(?:主要内容|大意|梗概)(?:是什么)?`)
	add(relation,
		`how (?:are|were) (.+) and (.+) (?:related|connected|linked)`,
		`how (?:is|was) (.+) (?:related|connected|linked) to (.+)`,
		`how does (.+) relate to (.+)`,
		what+` the (?:relationship|relation|connection|link) between (.+) and (.+)`,
		`what (?:connects|links) (.+) (?:and|to|with) (.+)`,
		`(.+?)[和与跟同](.+?)(?:之间)?(?:是什么关系|有什么关系|有何关系|的关系(?:是什么|如何|怎么样|怎样)?)`)
	const identifier = "`?([A-Za-z_$][\\w$]*(?:(?:\\.|::)[A-Za-z_$][\\w$]*)*)(?:\\(\\))?`?"
	asksOfCode := func(intent intent, does, done, doers string) {
		add(intent,
			`(?:who|what|which (?:code|functions?|methods?)) (?:`+does+`) `+identifier,
			`where (?:is|are) `+identifier+` (?:`+done+`)(?: from)?`,
			`(?:`+what+` |list |find |show )?(?:the |all )?(?:`+doers+`) of `+identifier)
	}
	asksOfCode(calls, `calls?|invokes?`, `called|invoked`, `callers`)
	asksOfCode(usage, `uses?|references?`, `used|referenced`, `uses|usages`)
	add(identity, `(?:who|what)(?: is|'s| was) (.+)`, `(.+?)是(?:谁|什么人?)`, `(?:谁是|什么是)(.+)`)
	return all
})

// longestQuestion, in bytes, is more than any form with its names needs.
const longestQuestion = 240

// Question is the ways to take a question, likeliest first.
type Question []reading

// Read reports whether a question has the form of a broad one.
func Read(question string) (readings Question, ok bool) {
	if len(question) > longestQuestion {
		return nil, false
	}
	question = strings.TrimRight(strings.Join(strings.Fields(fold.Marks(question)), " "), " ?!.？！。")
	for _, f := range forms() {
		if groups := f.pattern.FindStringSubmatch(question); groups != nil {
			for i := range groups {
				groups[i] = strings.Trim(groups[i], " \"'“”`《》「」")
			}
			readings = append(readings, reading{f.intent, groups[1:], strings.Contains(question, "`") || strings.Contains(question, "()")})
		}
	}
	return readings, len(readings) > 0
}

// wholes are the words for everything in scope, each with whether it means one document.
var wholes = map[string]bool{
	"": false, "it": false, "this": false, "all this": false, "everything": false, "wiki": false, "sources": false, "documents": false,
	"notes": false, "corpus": false, "collection": false, "vault": false, "files": false, "repo": false, "repository": false,
	"codebase": false, "code": false, "project": false, "library": false, "package": false, "项目": false, "仓库": false, "代码库": false, "文档": false,
	"book": true, "novel": true, "story": true, "paper": true, "document": true, "text": true, "report": true, "article": true,
	"contract": true, "agreement": true, "file": true, "pdf": true, "书": true, "全书": true, "小说": true, "文章": true,
}

// meansAll reports whether a name is "this book", "these notes" or the like, and whether it is singular.
func meansAll(name string) (all, oneDocument bool) {
	oneDocument, all = wholes[nounOf(name)]
	return all, oneDocument
}

// nounOf returns the "book" of "This book".
func nounOf(name string) string {
	name = strings.ToLower(name)
	for _, pointer := range []string{"this ", "these ", "the ", "my ", "whole ", "这本", "这部", "这个", "这篇", "这些", "本"} {
		name = strings.TrimPrefix(name, pointer)
	}
	return name
}
