<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="3" lines-covered="1" line-rate="0.3333" branches-valid="2" branches-covered="0" branch-rate="0" timestamp="1798911334991" complexity="0" version="0.1">
  <sources>
    <source>/project</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.3333" branch-rate="0">
      <classes>
        <class name="calc.mjs" filename="calc.mjs" line-rate="0.3333" branch-rate="0">
          <methods>
            <method name="add" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
            <method name="sub" hits="0" signature="()V">
              <lines>
                <line number="4" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="2" hits="1" branch="false"/>
            <line number="5" hits="0" branch="true" condition-coverage="0% (0/2)"/>
            <line number="6" hits="0" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
