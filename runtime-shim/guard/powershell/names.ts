/** The names that cmdlets go by, and the cmdlets whose arguments do not matter. */

/** Each cmdlet, then its aliases. */
export const ALIASES = `Where-Object|?|where ForEach-Object|%|foreach Select-Object|select Group-Object|group Get-Unique|gu
  Measure-Object|measure Format-List|fl Format-Table|ft Format-Wide|fw Format-Custom|fc Format-Hex|fhx Out-Host|oh
  Write-Output|echo|write Set-Location|cd|chdir|sl Push-Location|pushd Pop-Location|popd Get-Location|gl|pwd
  Get-Content|gc|type|cat Get-ChildItem|gci|dir|ls Get-Item|gi Select-String|sls Resolve-Path|rvpa Convert-Path|cvpa
  Set-Content|sc Add-Content|ac Clear-Content|clc Tee-Object|tee New-Item|ni mkdir|md Set-Item|si Sort-Object|sort
  Remove-Item|ri|del|erase|rd|rm|rmdir Copy-Item|copy|cpi|cp Move-Item|mi|move|mv Rename-Item|ren|rni Clear-Item|cli
  Import-Csv|ipcsv Export-Csv|epcsv Invoke-WebRequest|iwr|curl|wget Invoke-RestMethod|irm Invoke-Expression|iex
  Start-Process|saps|start Stop-Process|spps Get-Process|gps Get-Command|gcm Get-Member|gm Get-Alias|gal Get-Module|gmo
  Get-ItemProperty|gp Get-Variable|gv Get-PSDrive|gdr Get-Job|gjb Clear-Host|cls Compare-Object|compare
  Set-Alias|sal New-Alias|nal Import-Alias|ipal Set-Variable|set|sv New-Variable|nv Clear-Variable|clv
  Remove-Variable|rv New-PSDrive|ndr Invoke-History|ihy|r Invoke-Item|ii New-Module|nmo Set-PSBreakpoint|sbp`;

/** On one system or in one version these are aliases, and in another they are programs. */
export const ALSO_PROGRAMS = /^(?:cat|ls|sc|ac|tee|sort|rm|rmdir|mkdir|cp|mv|curl|wget)$/;

/** These change nothing, and show no file's content. A script block among their arguments is read by itself. */
export const REPORTING = `Where-Object ForEach-Object Select-Object Group-Object Measure-Object Compare-Object Get-Unique
  Format-List Format-Table Format-Wide Format-Custom Out-Host Out-Null Out-String Out-Default Join-String Write-Output
  Write-Host Write-Error Write-Warning Write-Verbose Write-Debug Write-Information Write-Progress ConvertFrom-Json
  ConvertTo-Json ConvertFrom-Csv ConvertTo-Csv ConvertFrom-StringData Test-Path Split-Path Get-FileHash Get-ItemProperty
  Get-Location Get-Date Get-Random Get-Process Get-Command Get-Member Get-Alias Get-Module Get-PSDrive Get-Job
  Get-Host Get-Culture Get-Error Get-ExecutionPolicy Get-TimeZone Get-Uptime New-Guid New-TimeSpan Start-Sleep Clear-Host
  Measure-Command Set-StrictMode Add-Member`;

/** These can change what other names mean, or run code that the line does not show. */
export const UNREAD = `Set-Alias New-Alias Import-Alias Set-Variable New-Variable Clear-Variable Remove-Variable Clear-Item
  New-PSDrive Invoke-History Invoke-Item New-Module Set-PSBreakpoint Add-Type Update-TypeData Get-Variable`;

const ALL = [ALIASES, REPORTING, UNREAD].flatMap((list) => list.split(/\s+/)).map((item) => item.split("|"));

/** The full name of the cmdlet that a name or an alias stands for, if it is one of those above. */
export function cmdletNamed(name: string): string | undefined {
  return ALL.find((spellings) => spellings.some((each) => each.toLowerCase() === name))?.[0];
}

export function isIn(list: string, cmdlet: string): boolean {
  return list.split(/\s+/).includes(cmdlet);
}
