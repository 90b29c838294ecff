package chunk

import "testing"

func TestRSTStructure(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"levels", "====\nTill\n====\n\nA.\n\nUse\n^^^\nB.\n\nMore\n\"\"\"\"\n\nC.\n\n``End``\n^^^^^^^\n\nD.", "# Till\nA.\n## Use\nB.\n### More\nC.\n## End\nD."},
		{"a literal block", "Run it::\n\n  till open\n\n  till close\n\nThen stop.", "Run it::\ncode: till open till close\nThen stop."},
		{"a bare literal block", "::\n\n  till open\n\nStop.", "code: till open\nStop."},
		{"an item's literal block", "* Run::\n\n    till open\n\n  Then stop.", "* Run::\ncode: till open\nThen stop."},
		{"code", ".. code:: sh\n\n   till open\n\nStop.", "code: till open\nStop."},
		{"code with options", ".. code-block:: sh\n   :linenos:\n\n   till open\n\nStop.", "code: .. code-block:: sh :linenos: till open\nStop."},
		{"a directive over text", ".. versionadded:: 3.1\n   It opens at nine. It shuts at five.", "code: .. versionadded:: 3.1\nIt opens at nine. ¦ It shuts at five."},
		{"a note and a footnote", ".. note:: It opens at nine\n   on most days.\n\n.. [1] Not on Sundays.", "It opens at nine on most days.\n[1] Not on Sundays."},
		{"layout", ".. _till:\n\n.. image:: a.png\n   :alt: A till\n\n.. toctree::\n\n   use\n\nIt opens.", "It opens."},
		{"a doctest", ">>> till.open()\nTrue. Yes", "code: >>> till.open() True. Yes"},
	} {
		if got := sketch(readText(t, "a.rst", c.text)); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
	if doc := readText(t, "a.rst", ".. _top:\n\nThe Till\n********\n\nIt opens."); doc.Title != "The Till" {
		t.Errorf("the title is %q", doc.Title)
	}
}
