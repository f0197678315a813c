#!/bin/sh
# "deskhand vm setup" runs this once in the base VM. It prints each setting that did not take, and "restart" if one needs that.
apply() {
  name=$1
  shift
  "$@" >/dev/null 2>&1 || echo "$name"
}
# This is the password of every Lume image.
as_root() { echo lume | sudo -S -p '' "$@"; }
us_layout='<dict><key>InputSourceKind</key><string>Keyboard Layout</string><key>KeyboardLayout ID</key><integer>0</integer><key>KeyboardLayout Name</key><string>U.S.</string></dict>'

apply 'no sleep' as_root pmset -a sleep 0 displaysleep 0 disksleep 0
apply 'no screen saver' defaults -currentHost write com.apple.screensaver idleTime -int 0
apply 'no screen lock' sysadminctl -screenLock off -password lume
apply 'no notifications' launchctl disable "gui/$(id -u)/com.apple.notificationcenterui.agent"
apply 'no update checks' as_root defaults write /Library/Preferences/com.apple.SoftwareUpdate AutomaticCheckEnabled -bool false
apply 'no crash dialogs' defaults write com.apple.CrashReporter DialogType none
apply 'no windows from last time' defaults write com.apple.loginwindow TALLogoutSavesState -bool false
# Where the guest may not turn the wheel, Deskhand drags the scroll bar, and so must see it.
apply 'scroll bars always shown' defaults write -g AppleShowScrollBars Always
apply 'US layout' defaults write com.apple.HIToolbox AppleCurrentKeyboardLayoutInputSourceID com.apple.keylayout.US
for list in AppleEnabledInputSources AppleSelectedInputSources; do
  apply "US layout ($list)" defaults write com.apple.HIToolbox "$list" -array "$us_layout"
done
# Each of these would change what a test types, or what it sees next.
for setting in ApplePressAndHoldEnabled NSAutomaticCapitalizationEnabled NSAutomaticDashSubstitutionEnabled \
  NSAutomaticPeriodSubstitutionEnabled NSAutomaticQuoteSubstitutionEnabled NSAutomaticSpellingCorrectionEnabled \
  NSAutomaticInlinePredictionEnabled NSAutomaticWindowAnimationsEnabled; do
  apply "$setting off" defaults write -g "$setting" -bool false
done

# Lume stores the password for automatic login without its padding, and macOS then replaces the keychain at each boot.
# These bytes are "lume" and eight zeros, under the key that macOS hides this file with.
stored=$(mktemp)
printf '\021\374\077\106\322\274\335\352\243\271\037\175' >"$stored"
if ! as_root cmp -s "$stored" /etc/kcpassword; then
  apply 'the password for automatic login' as_root install -m 600 -o root -g wheel "$stored" /etc/kcpassword
  echo restart
fi
rm -f "$stored"

# Safari makes its files when it first starts. Without Full Disk Access a write can seem to work, so each is read back.
safari=$HOME/Library/Containers/com.apple.Safari/Data/Library/Preferences/com.apple.Safari
sites=$HOME/Library/Safari/PerSitePreferences.db
open -g -a Safari >/dev/null 2>&1 && sleep 5
pkill -x Safari >/dev/null 2>&1
in_safari() {
  defaults write "$safari" "$1" -bool "$2" && [ "$(defaults read "$safari" "$1")" = "$3" ]
}
allow_downloads() {
  rule="default_preferences WHERE preference = 'PerSitePreferencesDownloads'"
  sqlite3 "$sites" "DELETE FROM $rule; INSERT INTO default_preferences (preference, default_value) VALUES ('PerSitePreferencesDownloads', 0)" &&
    [ "$(sqlite3 "$sites" "SELECT default_value FROM $rule")" = 0 ]
}
for setting in AutoFillPasswords AutoFillFromAddressBook AutoFillCreditCardData AutoFillMiscellaneousForms \
  AutoOpenSafeDownloads AlwaysPromptForDownloadFolder; do
  apply "Safari: $setting off" in_safari "$setting" false 0
done
for setting in WebKitTabToLinksPreferenceKey WebKitPreferences.tabFocusesLinks ShowFullURLInSmartSearchField; do
  apply "Safari: $setting on" in_safari "$setting" true 1
done
apply 'Safari: downloads without asking' allow_downloads
apply 'Tab stops at buttons' defaults write -g AppleKeyboardUIMode -int 2
sync
