package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"git-tenon/engine/testenv"
)

// keepRunning starts a command, which must stop cleanly when the test interrupts it at its end.
func keepRunning(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		} else if err := cmd.Wait(); err != nil {
			t.Errorf("%s did not stop cleanly: %v", cmd, err)
		}
	})
}

// startDashboard runs the real command, and returns its sign-in address.
func startDashboard(t *testing.T, repo *testenv.Repository) string {
	t.Helper()
	cmd := repo.Command(binDir+"/git-tenon", "dashboard", "--port", "0", "--no-open")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	keepRunning(t, cmd)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

// tab is a page of headless Chromium. Its test fails if the console shows anything.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openDashboard(t *testing.T, repo *testenv.Repository) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Need(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1440, 1000))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	address := startDashboard(t, repo)
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	console, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range console {
			if err != nil {
				return
			}
			t.Errorf("the console shows: %s", message)
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		<-heard
	})
	b := &tab{t, ctx}
	b.do(chromedp.Navigate(address))
	b.see(".live", "Live")
	return b
}

const patience = 20 * time.Second

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// until waits for a JavaScript expression to be true. Its %s take the arguments as strings.
func (b *tab) until(format string, args ...string) {
	b.t.Helper()
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	expression := fmt.Sprintf(format, quoted...)
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+expression+")"))
		if holds {
			return
		}
		if err != nil || time.Since(began) > patience {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("never true: %s (%v)\nThe page:\n%s", expression, err, page)
		}
	}
}

// find is the first element that matches a selector and holds a text, once no edit is under way.
const find = `(!document.querySelector("[aria-busy=true]") && [...document.querySelectorAll(%s)].find(e => (e.textContent + e.value).includes(%s)) || undefined)`

func (b *tab) see(selector, text string) {
	b.t.Helper()
	b.until(find, selector, text)
}

func (b *tab) click(selector, text string) {
	b.t.Helper()
	b.until(find+`?.dispatchEvent(new MouseEvent("click", {bubbles: true})) !== undefined`, selector, text)
}

func (b *tab) press(label string) {
	b.t.Helper()
	b.click("button:enabled", label)
}

func (b *tab) visit(page string) {
	b.t.Helper()
	b.until("location.hash = %s", "#/"+page)
}

// fill replaces a field's text by real key presses, in which \r is Enter and \t leaves the field.
func (b *tab) fill(selector, keys string) {
	b.t.Helper()
	b.until(`(e => e && (e.focus(), e.select(), true))(`+find+`)`, selector, "")
	b.do(chromedp.KeyEvent(keys))
}

func (b *tab) choose(name, value string) {
	b.t.Helper()
	b.until(`(e => e && (e.value = %s, e.dispatchEvent(new Event("change")), e.form?.requestSubmit(), true))(`+find+`)`, value, "select"+fieldNamed(name), value)
}

func fieldNamed(name string) string { return `[name="` + name + `"]` }

func (b *tab) drag(from, to string) {
	b.t.Helper()
	b.see(from, "")
	b.do(chromedp.DragAndDrop(chromedp.CSS(from), chromedp.CSS(to)))
}
