; Turns the Windows bundle into an installer for one user, which needs no administrator.

!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else ; NSIS for Windows makes only 32-bit installers, which serve as well
  Target x86-unicode
!endif

!include LogicLib.nsh
!include MUI2.nsh
!searchparse /file "../../pyproject.toml" 'version = "' VERSION '"'

!define PROGRAM "$INSTDIR\Neurochalk.exe"
!define SHORTCUT "$SMPROGRAMS\Neurochalk.lnk"
!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Neurochalk"

Name "Neurochalk"
BrandingText "Neurochalk ${VERSION}"
OutFile "../../dist/Neurochalk-Setup.exe"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
InstallDir "$LOCALAPPDATA\Programs\Neurochalk"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON neurochalk.ico
!define MUI_UNICON neurochalk.ico
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "Neurochalk"
!define MUI_LANGDLL_INFO "Language / 언어"
!define MUI_LANGDLL_REGISTRY_ROOT HKCU
!define MUI_LANGDLL_REGISTRY_KEY "${ENTRY}"
!define MUI_LANGDLL_REGISTRY_VALUENAME InstallerLanguage
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Korean
!insertmacro MUI_RESERVEFILE_LANGDLL

LangString Welcome ${LANG_ENGLISH} "This installs Neurochalk ${VERSION} for you alone, in place of any earlier version. It needs no administrator."
LangString Welcome ${LANG_KOREAN} "현재 사용자 계정에 Neurochalk ${VERSION} 버전을 설치합니다. 이전 버전이 있으면 교체하며, 관리자 권한은 필요하지 않습니다."
LangString WorkStays ${LANG_ENGLISH} "This removes Neurochalk. Your experiments, lessons and preferences stay."
LangString WorkStays ${LANG_KOREAN} "Neurochalk를 제거합니다. 저장한 실험과 수업, 환경 설정은 그대로 남습니다."
LangString StillOpen ${LANG_ENGLISH} "Neurochalk is open. Save your work, close it, and try again."
LangString StillOpen ${LANG_KOREAN} "Neurochalk가 실행 중입니다. 작업을 저장하고 창을 닫은 뒤 다시 시도하세요."
LangString chalk ${LANG_ENGLISH} "Neurochalk experiment"
LangString chalk ${LANG_KOREAN} "Neurochalk 실험"
LangString lesson ${LANG_ENGLISH} "Neurochalk lesson"
LangString lesson ${LANG_KOREAN} "Neurochalk 수업"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Neurochalk"
VIAddVersionKey /LANG=0 FileDescription "Neurochalk Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDCANCEL`
      Abort "$(StillOpen)"
    ${EndIf}
  ${Loop}
!macroend

; Only the bundle's own parts: the user may have saved work beside them.
!macro RemoveBundle
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\neurochalk-cli.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\resources\icons\neurochalk.png"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "${PROGRAM}"
  Delete "$INSTDIR\neurochalk-cli.exe"
!macroend

!macro Associate KIND
  WriteRegStr HKCU "${CLASSES}\.${KIND}" "" "Neurochalk.${KIND}"
  WriteRegStr HKCU "${CLASSES}\Neurochalk.${KIND}" "" "$(${KIND})"
  WriteRegStr HKCU "${CLASSES}\Neurochalk.${KIND}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\Neurochalk.${KIND}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

!macro Dissociate KIND
  DeleteRegKey HKCU "${CLASSES}\Neurochalk.${KIND}"
  ReadRegStr $0 HKCU "${CLASSES}\.${KIND}" ""
  ${If} $0 == "Neurochalk.${KIND}"
    DeleteRegValue HKCU "${CLASSES}\.${KIND}" ""
    DeleteRegKey /ifempty HKCU "${CLASSES}\.${KIND}"
  ${EndIf}
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  !insertmacro MUI_LANGDLL_DISPLAY
FunctionEnd

Function un.onInit
  !insertmacro MUI_UNGETLANGUAGE
FunctionEnd

Section
  !insertmacro RemoveBundle
  SetOutPath "$INSTDIR"
  File "..\..\dist\Neurochalk\Neurochalk.exe"
  File "..\..\dist\Neurochalk\neurochalk-cli.exe"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  SetOutPath "$INSTDIR\_internal"
  File /r "..\..\dist\Neurochalk\_internal\*"

  SetOutPath "$DOCUMENTS" ; the folder that the shortcut starts in
  CreateShortcut "${SHORTCUT}" "${PROGRAM}"
  !insertmacro Associate chalk
  !insertmacro Associate lesson
  !insertmacro AnnounceAssociations

  WriteRegStr HKCU "${ENTRY}" DisplayName "Neurochalk"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveBundle
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "${SHORTCUT}"
  !insertmacro Dissociate chalk
  !insertmacro Dissociate lesson
  !insertmacro AnnounceAssociations
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
