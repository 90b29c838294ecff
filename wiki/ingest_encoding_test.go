package wiki

import (
	"path/filepath"
	"testing"
)

func TestAFoldersEncodingLeavesAFilesOwn(t *testing.T) {
	var notices noticeLog
	w := newWorkspace(t, Options{Notice: notices.add})
	docs := docsFolder(t, map[string]string{"z.txt": "\xd6\xd0\xce\xc4", "latin.txt": "The caf\xe9 opens."})
	ingestWith(t, w, IngestOptions{Paths: []string{filepath.Join(docs, "z.txt")}, Encoding: "gb18030"})
	wantTally(t, ingestWith(t, w, IngestOptions{Paths: []string{docs}, Encoding: "koi8-r"}), [5]int{1, 0, 1, 0, 0})
	wantTally(t, ingestWith(t, w, IngestOptions{Paths: []string{docs}, Encoding: "windows-1252"}), [5]int{0, 1, 1, 0, 0})
	for name, want := range map[string]string{"z.txt": "中文", "latin.txt": "The café opens."} {
		if _, text, err := w.Text(name); text != want {
			t.Errorf("%s is %q, %v", name, text, err)
		}
	}
	if notices.saying("leaves out raw/z.txt") != 2 || notices.saying("replaces koi8-r for raw/docs/latin.txt") != 1 {
		t.Error("the user was not told which files kept and changed their encoding")
	}
	wantTally(t, ingestWith(t, w, IngestOptions{Paths: []string{filepath.Join(docs, "z.txt")}, Encoding: "big5"}), [5]int{0, 1, 0, 0, 0})
}
