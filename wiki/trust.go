package wiki

import (
	"context"

	"github.com/ibid-wiki/ibid/wiki/internal/models"
)

// ErrUntrusted means that only ibid.toml names a model's server, and the user has not trusted that file.
var ErrUntrusted = models.ErrUntrusted

// Setting is a line of ibid.toml that names a model or a server.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Named returns the settings that trust is for.
func (w *Workspace) Named() []Setting {
	return convert(w.models.Named(), func(s models.Setting) Setting { return Setting(s) })
}

// Trust lets the servers that this workspace's ibid.toml names be sent text.
// It is kept in the user's configuration folder, and holds for this folder
// until the file names other models or another server.
func (w *Workspace) Trust() error {
	return w.models.Trust()
}

// Distrust undoes Trust. A running program sees either when it next needs a model.
func (w *Workspace) Distrust() error {
	return w.models.Distrust()
}

// Trusted reports whether Trust holds for the settings that the workspace was opened with.
func (w *Workspace) Trusted() bool {
	return w.models.Trusted()
}

// CheckTrust returns ErrUntrusted if one of some models may not be called, or
// with none given, one of the workspace's own. It may ask Options.Confirm first.
func (w *Workspace) CheckTrust(ctx context.Context, models ...string) error {
	return w.models.CheckTrust(ctx, models...)
}
