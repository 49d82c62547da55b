<?xml version="1.0" encoding="utf-8"?>
<!-- The words of Qt's file dialog that Qt's own Korean lacks. Compile it with pyside6-lrelease. -->
<TS version="2.1" language="ko">
<context>
  <name>QFileDialog</name>
  <message><source>&amp;Look in:</source><translation>위치(&amp;L):</translation></message>
  <message><source>Files of &amp;type:</source><translation>파일 형식(&amp;T):</translation></message>
</context>
<context>
  <name>QAbstractFileIconProvider</name>
  <message><source>Drive</source><translation>드라이브</translation></message>
  <message><source>Folder</source><translation>폴더</translation></message>
  <message><source>File Folder</source><translation>폴더</translation></message>
  <message><source>File</source><translation>파일</translation></message>
  <message><source>Shortcut</source><translation>바로 가기</translation></message>
  <message><source>Unknown</source><translation>알 수 없음</translation></message>
</context>
</TS>
