package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"serbench/internal/result"
)

// A browser is a tab in Chromium. Any error in it, or request for another file, fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(tool(t, "chromium")), chromedp.WindowSize(1200, 800),
		chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	var mu sync.Mutex
	var faults []string
	requests := 0
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			if requests++; !strings.HasSuffix(e.Request.URL, "/report.html") && !strings.HasPrefix(e.Request.URL, "data:") {
				faults = append(faults, "a request for "+e.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stop()
		mu.Lock()
		defer mu.Unlock()
		if len(faults) > 0 || requests == 0 {
			t.Errorf("the browser reports %d requests, and %q", requests, faults)
		}
	})
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// open shows the page of a result, and returns the path of that.
func (b browser) open(d *result.Document) string {
	b.t.Helper()
	dir := b.t.TempDir()
	saved, page := filepath.Join(dir, "result.json"), filepath.Join(dir, "report.html")
	text, err := d.JSON()
	if err != nil {
		b.t.Fatal(err)
	}
	write(b.t, saved, string(text))
	write(b.t, page, call{}.ok(b.t, "report", saved, "-format=html", "-show-values").stdout)
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(page)))
	return saved
}

// with runs a statement on the first element that matches, as e.
func (b browser) with(selector, statement string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("{ const e = document.querySelector(%q); %s }", selector, statement)))
}

func (b browser) enter(selector, text string) {
	b.t.Helper()
	b.with(selector, fmt.Sprintf(`e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true}))`, text))
}

// each returns an expression's value for every element e that matches.
func (b browser) each(selector, expression string) []string {
	b.t.Helper()
	found, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => String(%s))", selector, expression)))
	if err != nil {
		b.t.Fatal(err)
	}
	return found
}

func (b browser) text(selector string) string {
	b.t.Helper()
	return strings.Join(b.each(selector, "e.textContent"), "\n")
}

// wantAll checks that some elements match, and that an expression holds for each.
func (b browser) wantAll(selector, expression, fault string) {
	b.t.Helper()
	found := b.each(selector, "("+expression+") || e.outerHTML.slice(0, 200)")
	if len(found) == 0 {
		b.t.Errorf("nothing matches %s", selector)
	}
	for _, text := range found {
		if text != "true" {
			b.t.Errorf("%s: %s", fault, text)
			return
		}
	}
}
