package render

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The browsers run headless, in a profile of their own, and reach nothing but the loopback address.

func chromium(ctx context.Context, t *testing.T, args ...string) *exec.Cmd {
	args = append([]string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + t.TempDir(),
	}, args...)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	return program(ctx, t, "chromium", args...)
}

const firefoxSettings = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.malware.enabled", false);
user_pref("browser.safebrowsing.phishing.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
`

func firefox(ctx context.Context, t *testing.T, args ...string) *exec.Cmd {
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := program(ctx, t, "firefox-esr", append([]string{"--headless", "--no-remote", "--profile", profile}, args...)...)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	return cmd
}

// program skips the test if the program is missing. An interrupt lets a browser end its own children.
func program(ctx context.Context, t *testing.T, name string, args ...string) *exec.Cmd {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not on PATH, so the HTML report is not tried with it", name)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}
