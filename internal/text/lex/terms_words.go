package lex

import (
	"strings"
	"sync"
)

// irregular maps the English inflections that a suffix stemmer cannot undo.
// Forms that are also common words in their own right ("found", "left") stay.
var irregular = func() map[string]string {
	forms := map[string]string{}
	for entry := range strings.FieldsSeq(`
		become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
		child:children choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen
		fight:fought flee:fled fly:flew,flown foot:feet forbid:forbade,forbidden give:gave,given go:went,gone
		grow:grew,grown hear:heard hold:held keep:kept know:knew,known lead:led lose:lost make:made man:men
		mean:meant meet:met mouse:mice pay:paid ride:rode,ridden rise:risen run:ran say:said see:seen seek:sought
		sell:sold send:sent shoot:shot sing:sang,sung sink:sank,sunk speak:spoke,spoken spend:spent stand:stood
		steal:stole,stolen strike:struck take:took,taken teach:taught tell:told think:thought throw:threw,thrown
		tooth:teeth wear:wore,worn wife:wives win:won withdraw:withdrew,withdrawn woman:women write:wrote,written`) {
		base, inflected, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(inflected, ",") {
			forms[form] = base
		}
	}
	return forms
}()

var stopTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a about also am an and any are as at be been being but by can could did do does for from had has have he her
		hers him his how i if in into is it its many me much my of on or our s shall she should so some such t than
		that the their them then there these they this those to was we were what when where which who whom whose why
		will with would you your aren couldn didn doesn hadn hasn isn shouldn wasn weren wouldn
		的 了 是 在 和 与 吗 呢 什 么 哪 谁 些 怎 请 问 什么 哪些 哪个 哪里 哪一 怎么 怎样 如何 多少 为什 是什 是哪 是谁 是多 请问 在哪 有哪 有什 有多 了什`) {
		terms[stem(word)] = true
	}
	return terms
})

// isStop reports whether a term only frames a question. Such terms are
// indexed, so that a question made of nothing else can still be asked.
func isStop(term string) bool { return stopTerms()[term] }
