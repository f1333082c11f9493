package revision

import (
	"context"
	"os"
	"path/filepath"

	"serbench/internal/gotool"
)

// Place returns how to run the go command in a folder of the checkout, so that it builds the
// checkout's code and not the work tree's. work is the go.work file that the work tree uses, if any.
func (c *Checkout) Place(ctx context.Context, home, work string) (gotool.Place, error) {
	if err := os.MkdirAll(home, 0o750); err != nil {
		return gotool.Place{}, err
	}
	work, err := c.workspace(ctx, home, work)
	return gotool.Place{Home: home, Settings: []string{"GOWORK=" + work}, Relocate: c.relocate}, err
}

// workspace returns the setting of GOWORK for the checkout.
func (c *Checkout) workspace(ctx context.Context, home, work string) (string, error) {
	switch setting := os.Getenv("GOWORK"); setting {
	case "off":
		return "off", nil
	case "", "auto":
		for dir := home; dir != filepath.Dir(c.root); dir = filepath.Dir(dir) {
			if own := filepath.Join(dir, "go.work"); exists(own) {
				return own, nil
			}
		}
	default:
		if own, ok := c.Counterpart(setting); ok && exists(own) {
			return own, nil
		}
	}
	if work == "" {
		return "off", nil
	}
	// A go.work that git doesn't track is the user's way to build any revision.
	tracked, err := c.tracked(ctx)
	if tracked[realPath(work)] {
		return "off", err
	}
	return work, err
}

// relocate returns the folder for a use or replace line in the folder from. One that leads into
// the work tree leads into the checkout.
func (c *Checkout) relocate(from, path string) string {
	if !filepath.IsAbs(path) {
		if below, ok := within(c.root, from); ok && filepath.IsLocal(filepath.Join(below, path)) {
			return filepath.Join(from, path)
		} else if ok {
			from = filepath.Join(c.top, below)
		}
		path = filepath.Join(from, path)
	}
	if own, ok := c.Counterpart(path); ok {
		return own
	}
	return path
}
