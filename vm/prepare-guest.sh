#!/bin/sh
# "deskhand vm setup" runs this once in the base VM. It prints each setting that did not take.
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
sync
